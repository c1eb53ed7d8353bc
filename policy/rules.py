"""`State.allows` as masks over a batch, so that decoding cannot reach an illegal action or a dead end."""

from collections.abc import Sequence

import torch
from torch import Tensor

from entailment.state import State
from modeling.batching import pad, send


class Rules:
    def __init__(self, states: Sequence[State], device: torch.device) -> None:
        unused, self.present = pad([[n in s.unused for n in range(len(s.sentences))] for s in states], device)
        self.unused = unused.bool()  # [B, N]
        self.exhaustive = send([state.exhaustive for state in states], device)[:, None]
        self.must_finish = send([state.must_finish for state in states], device)[:, None]

    def moves(self, members: Tensor) -> tuple[Tensor, Tensor]:
        """After the sets [B, Q, N]: which sentences may follow [B, Q, N], and [B, Q, 2] whether the step may
        end there as an intermediate or as the final one.

        Premises come in ascending order. The last sentence is always unused, so any set can be completed.
        """
        chosen, unused = members.bool(), self.unused[:, None]
        missing = unused & ~chosen
        later = members.flip(-1).cumsum(-1).flip(-1) == 0
        skips = missing.cumsum(-1) > missing
        follow = later & self.present[:, None] & ~(skips & (self.exhaustive & self.must_finish)[..., None])
        consumes = (chosen & unused).any(-1)
        final = consumes & ~(self.exhaustive & missing.any(-1))
        return follow, torch.stack([consumes & ~self.must_finish, final], -1)
