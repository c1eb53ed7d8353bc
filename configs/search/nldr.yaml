# Greedy decoding under the stop rule that training has. `experiment=nldr` sets that rule.
_target_: search.nldr.Nldr
stop_similarity: ${rollout.stop_similarity}
stop_measure: ${rollout.stop_measure}
bleurt: ${models.similarity}
