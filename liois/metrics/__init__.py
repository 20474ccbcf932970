"""Count positives from a random sample, and judge a classifier without clean labels."""

from liois.metrics.audit import audit_bound, audit_interval
from liois.metrics.held_out import HeldOut, hold_out
from liois.metrics.quality import (
    Estimate,
    Quality,
    estimate_quality,
    quality_from_held_out,
    quality_from_predictions,
)
from liois.metrics.scorer import QualityScorer

__all__ = [
    "Estimate",
    "HeldOut",
    "Quality",
    "QualityScorer",
    "audit_bound",
    "audit_interval",
    "estimate_quality",
    "hold_out",
    "quality_from_held_out",
    "quality_from_predictions",
]
