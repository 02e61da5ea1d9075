"""The window: events, controls, panels, and the links to the processes in which torch runs."""
