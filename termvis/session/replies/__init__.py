"""What a host's reply says, in English, Chinese and Japanese. A false alarm is worse than a miss."""

from termvis.session.replies.claims import contradicts
from termvis.session.replies.questions import asks, last_sentence

__all__ = ["asks", "contradicts", "last_sentence"]
