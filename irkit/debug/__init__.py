"""Traces of pipelines, and the diffs between their steps."""
