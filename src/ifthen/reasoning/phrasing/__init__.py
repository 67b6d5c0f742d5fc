"""An event said as a tail, and a tail said as an event, so that reasoning can go on from either."""
