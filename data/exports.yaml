# Shown to a first-time visitor: where each provider's usage comes from. docs/formats.md has the whole list.
- provider: OpenAI
  where: Export from the Usage page of the platform dashboard, grouped by model. Logged responses and batch output work too.
- provider: Anthropic
  where: Export from the Usage page of the Console. Admin API reports, logged messages and batch results work too.
- provider: Amazon Bedrock
  where: Turn on model invocation logging, then download the logs from S3 or CloudWatch.
- provider: Microsoft Azure
  where: Token metrics from Azure Monitor as JSON, or the LLM log of API Management.
- provider: Google Gemini and Vertex AI
  where: Logged responses or batch output, as JSON or JSON Lines.
- provider: Gateways
  where: LiteLLM spend logs or daily exports, OpenRouter's activity CSV, or a Helicone export.
- provider: Tracing
  where: Langfuse observations, or OpenTelemetry spans as OTLP, Tempo or Jaeger JSON.
- provider: Claude Code and Cursor
  where: A zip of the .claude/projects folder in your home folder, or the CSV from Cursor's Usage page.
- provider: Anything else
  where: A spreadsheet, JSON or Parquet table with a time, a model, and input and output tokens.
