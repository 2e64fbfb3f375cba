"""Finds the step of a pipeline that changes what a program does, breaks the IR or crashes."""
