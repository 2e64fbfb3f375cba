"""The JupyterLab extension, which `../package.json` declares.

Its scripts are served as they are, with those of the views, which they may import.
"""
