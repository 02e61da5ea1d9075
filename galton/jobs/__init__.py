"""The one way to run work in another process: ids, progress, errors and cancelling. It knows nothing of the window."""
