"""The trace of another compiler, which is read from the text that it printed."""
