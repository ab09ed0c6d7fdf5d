"""The derived bias: tests for a task that comes without any."""
