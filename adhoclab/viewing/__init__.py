"""From a scenario, a recording or a batch to the frames that `watch` and `export` show."""
