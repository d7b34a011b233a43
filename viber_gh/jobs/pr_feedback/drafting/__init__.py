"""Works out each item's reply from commit trailers and reply files, leaving out what was sent before."""
