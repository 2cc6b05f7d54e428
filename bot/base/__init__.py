"""What every other folder stands on: the context, members, settings, replies and refusals."""
