"""What happens at each step of a traced run, whatever picture shows it."""
