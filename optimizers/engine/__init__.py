"""Runs a rule: the loop, batches, line searches and schedules."""
