"""What every package stands on: errors, numbers, limits, graph walks and safe writes."""
