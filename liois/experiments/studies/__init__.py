"""The stored experiments, in a module for each chapter, or part of one, that presents them.

To add a study ``name``, define ``NAME = Study(...)`` in its chapter's module and list it here.
"""

CHAPTERS = {
    "synthetic": ["figure1"],
    "guarantees": ["excess_risk", "ratio_excess", "weight_error"],
    "class_prior": ["prior_estimates", "prior_cost"],
    "benchmarks": ["table1", "table2", "prior_only", "rising_noise"],
    "sensitivity": ["gamma_sweep", "sensitivity", "departures", "printed_settings"],
    "threshold": ["order"],
    "gap": ["shortfall", "full_labels", "protocols", "ladder"],
    "bug_detection": ["table3", "bug_profiles", "bug_ranking", "bug_suspects"],
    "history": ["history_profiles", "history_powers", "history_ranking"],
    "auto": [
        "auto_ablation",
        "auto_conditions",
        "auto_elsewhere",
        "auto_reliability",
    ],
    "field": ["field", "field_text", "false_yes"],
    "count": ["count"],
    "stopping": ["stops", "screening"],
    "judging": ["judging"],
    "two_sided": ["table2b", "prior_gap"],
    "speed": ["speed"],
    "waiting": ["next_row"],
}
