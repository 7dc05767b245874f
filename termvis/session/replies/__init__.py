"""What a host's reply says, in English, Chinese and Japanese. A false alarm is worse than a miss."""

from termvis.session.replies.claims import contradicts, false_claim
from termvis.session.replies.questions import asks, last_sentence

__all__ = ["asks", "contradicts", "false_claim", "last_sentence"]
