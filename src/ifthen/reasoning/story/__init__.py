"""`story`: each character's mind at each event, and the links between events."""
