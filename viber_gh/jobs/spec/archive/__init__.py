"""The steps of archiving a run, which a clone and an event share: what moves, the links, the trail."""
