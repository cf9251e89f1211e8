# How files spell providers and models, where the genai-prices catalogue does not know the spelling.
source: Provider values in the OpenTelemetry GenAI conventions and LiteLLM; Bedrock and Vertex AI model ids
checked: 2027-01-02

# Catalogue id: pattern, searched in the lower-case name. The first match wins.
providers:
  azure: '^(az\.|microsoft)|azure'
  aws: '^aws|bedrock'
  google: '^gcp|google|vertex|gemini'
  x-ai: '^x[-_. ]?ai$'
  together: '^together'
  fireworks: '^fireworks'
  zai: '^z[-_. ]ai$'

# These pass a call on and do not say to whom, so the model is priced at its maker's.
gateways: [litellm, litellm_proxy, langchain, langfuse, helicone, unknown]

# An id whose shape tells where it was served.
hosts:
  aws: '^((us|us-gov|eu|apac|au|jp|ca|global|regional)\.)?(ai21|amazon|anthropic|cohere|deepseek|google|meta|minimax|mistral|moonshotai|nvidia|openai|qwen|writer|xai|zai)\.'
  google: '^claude-.*@'
  openai: '^(ft:|text-embedding-(3|ada)|chatgpt-|codex-|computer-use-)'

# Removed from the front of a name.
wrappers: '^(arn:aws[a-z-]*:bedrock:[^/]*:(foundation-model|inference-profile)/|((projects|publishers)/.*/)?models/|converse/|invoke/)'

# The catalogue matches many names by their beginning. What follows must name the same model: a date, a snapshot
# number or one of these words. Anything else, such as the 9 in claude-opus-4-9, makes it a near name.
same_model_words: [latest, preview, exp, beta, instruct, it, chat, thinking, reasoning, non, maas, versatile, instant]
