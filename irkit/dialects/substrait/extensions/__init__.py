"""Extension files, which say what functions take and give. None is read until it is needed."""
