import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reward_servers.logic.relations import CONVERSE, SYMBOLS, Polarity
from reward_servers.natural_logic import prove
from reward_servers.roles import Role

ODD_TEXTS = ["", " ", "a", ".", "the " * 40, "<|im_end|> | [SEP] </s> <unk>", "\u200b \x00", "水 🌊"]
CONTEXTS = {
    Polarity.UP: [
        "some [dogs] bark", "a few [dogs] bark", "every dog [barks]", "most dogs [bark]",
        "at least three [dogs] bark", "if it rains, we take a [bus]", "not every [dog] barks",
        "nobody left without a [coat]", "every dog that does not [bark] sleeps",
        "she did not call, but she sent a [letter]", "[tom] does not swim", "either tom or [mary] came",
    ],
    Polarity.DOWN: [
        "no [dogs] bark", "no dogs [bark]", "every [dog] barks", "few [dogs] bark", "few dogs [bark]",
        "at most three [dogs] bark", "at most three dogs [bark]", "he left without a [coat]",
        "she never eats [fish]", "if it [rains], we take a bus", "tom doesn't [swim]", "nobody [swims]",
        "any [child] can swim", "not every dog [barks]", "he refused to [swim]",
        "all [of the old] chairs broke",
    ],
    Polarity.NONE: ["most [dogs] bark", "exactly three [dogs] bark", "exactly three dogs [bark]"],
}  # fmt: skip


@pytest.mark.parametrize("polarity", Polarity)
def test_polarity_of_ordinary_operators(shipped_models, polarity):
    contexts = CONTEXTS[polarity]
    slots = [tuple(text.replace("]", "[").split("[")) for text in contexts]
    answers = np.array(shipped_models.ask(Role.MONOTONICITY, slots))
    assert [text for text, answer in zip(contexts, answers, strict=True) if answer.argmax() != polarity] == []


def test_all_seven_relations_and_their_converses(shipped_models):
    pairs = [("sofa", "couch"), ("oak", "tree"), ("", "wooden"), ("", "not"), ("cat", "horse")]
    pairs += [("animal", "non-dog"), ("spoon", "justice")]
    answers = shipped_models.relate(pairs)
    assert "".join(SYMBOLS[index] for index in answers.argmax(1)) == SYMBOLS
    np.testing.assert_allclose(
        shipped_models.relate([p[::-1] for p in pairs]), answers[:, CONVERSE], atol=0.03
    )


def test_an_inference_turns_round_in_a_downward_context(shipped_models):
    valid = [
        ("A small dog is barking.", "A dog is barking."),
        ("No dog is barking.", "No small dog is barking."),
        ("Every bird sings.", "Every sparrow sings."),
        ("I don't drink tea or coffee.", "I don't drink tea."),
    ]
    assert [proof.verdict for proof in prove(shipped_models, valid)] == ["valid"] * 4
    assert [proof.verdict for proof in prove(shipped_models, [p[::-1] for p in valid])] == ["unknown"] * 4
    assert prove(shipped_models, [("Tom swims.", "Tom does not swim.")])[0].verdict == "invalid"


def test_two_way_score_falls_by_degrees(shipped_models):
    gold = "the sun causes water in the ocean to evaporate into the air"
    others = [gold, gold.replace("ocean", "sea"), gold.replace(" in the ocean", ""), "magnets attract iron"]
    there, back = (prove(shipped_models, [(gold, text)[::way] for text in others]) for way in (1, -1))
    scores = [min(a.p_valid_per_edit, b.p_valid_per_edit) for a, b in zip(there, back, strict=True)]
    assert 1 == scores[0] > scores[1] > scores[2] > 0.3 > scores[3]


def test_every_model_copes_with_odd_text(shipped_models):
    pairs = list(zip(ODD_TEXTS, ODD_TEXTS[::-1], strict=True))
    assert all(
        0 <= proof.p_valid <= 1 for proof in prove(shipped_models, [(t, "dogs bark") for t in ODD_TEXTS])
    )
    vectors = shipped_models.ask(Role.ALIGNMENT, [(t,) for t in ODD_TEXTS])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-4)
    assert shipped_models.relate(pairs).sum(1) == pytest.approx(1, abs=1e-4)
    polarities = shipped_models.ask(Role.MONOTONICITY, [(t, t, t) for t in ODD_TEXTS])
    assert np.sum(polarities, 1) == pytest.approx(1, abs=1e-4)
    assert all(0 <= p <= 1 for p in shipped_models.ask(Role.NLI, pairs))


@settings(derandomize=True, max_examples=10, deadline=None)
@given(st.lists(st.text(max_size=20) | st.sampled_from(ODD_TEXTS), max_size=3))
def test_language_model_chunks_are_the_sentence(shipped_models, texts):
    chunks = shipped_models.ask(Role.CHUNKER, [(text,) for text in texts])
    assert [" ".join(parts) for parts in chunks] == [" ".join(text.split()) for text in texts]
    assert all(map(all, chunks))
