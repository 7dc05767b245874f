"""Speech: which moments are worth a sentence, the providers, the four-stage pipeline and safety."""

from termvis.cognition.intelligent import IntelligentEngine
from termvis.cognition.pipeline import Run, speak
from termvis.cognition.providers import Provider, ProviderError, connect
from termvis.cognition.recollector import Recollector
from termvis.cognition.safety import objections

__all__ = ["IntelligentEngine", "Provider", "ProviderError", "Recollector", "Run", "connect", "objections", "speak"]
