"""The record of a job, and its two forms on disk: the job file and the written table."""
