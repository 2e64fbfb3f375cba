"""Passes that turn the ops of one dialect into those of another."""
