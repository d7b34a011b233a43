"""The machine that we run on: files, processes, the browser and the optional extras."""
