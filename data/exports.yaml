# Shown to a first-time visitor: where each provider's usage comes from.
- provider: OpenAI
  where: Export from the Usage page of the platform dashboard, grouped by model. Usage API pages, logged responses and batch output work too.
- provider: Anthropic
  where: Export from the Usage page of the Console. Admin API usage reports, logged messages and batch results work too.
- provider: Amazon Bedrock
  where: Turn on model invocation logging to S3, then download the .json.gz files under BedrockModelInvocationLogs.
- provider: Google Gemini and Vertex AI
  where: Logged responses or batch output that include usageMetadata, as JSON or JSON Lines.
- provider: Anything else
  where: A CSV, JSON Lines or Parquet table with a time, a model, and input and output tokens. Other short columns become labels.
