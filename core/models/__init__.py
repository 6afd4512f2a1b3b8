"""Chat models on OpenAI-compatible endpoints: requests, replies and prompts."""
