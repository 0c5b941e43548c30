"""Pull request in, verdict out: the gate on git and GitHub. It needs the `contribute` extra."""
