"""One summary of a job, and its wording for the terminal and the page."""
