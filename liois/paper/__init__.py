"""The paper's classifier and its steps, and the journal version's classifier."""

from liois.paper.classifier import AS_PRINTED, TO_THE_LETTER, LIoISClassifier
from liois.paper.two_sided import LIISPClassifier

__all__ = ["AS_PRINTED", "TO_THE_LETTER", "LIISPClassifier", "LIoISClassifier"]
