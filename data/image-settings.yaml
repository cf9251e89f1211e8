# What the image rules of every vendor share. Each vendor's rules are in image-VENDOR.yaml.
source: Model ids of OpenAI, Bedrock, Vertex AI and OpenRouter; https://platform.claude.com/docs/en/build-with-claude/pdf-support
checked: 2027-01-02

vendors: [openai, anthropic, google, amazon, mistral, qwen, microsoft]

# A rule's `models` must match a whole name: in lower case, less this wrapping, with dots and spaces as hyphens,
# and followed by any number of these suffixes.
wrapping: '^.*/|^ft:|(?<![^/])([a-z-]+\.)?(amazon|anthropic|mistral|openai|qwen)\.|([:@\[]|\.ft-)[^/]*$'
same_model_suffix: '-(\d{4}-\d\d-\d\d|\d\d-\d\d|\d\d-\d{4}|\d{8}|\d{3,4}|v\d|latest|preview|exp|instruct|thinking|fast|fp8)'
# These share a price entry with a vision model, and take no images.
text_only: 'o1-preview.*|gpt-4-(turbo|0125|1106)-preview'

# In points.
papers: {a4: [595, 842], letter: [612, 792]}

page_text:
  typical_tokens: [1500, 2250, 3000]
  typical_why: >-
    A page's text is taken as 1,500 to 3,000 tokens, which Anthropic calls typical. A scan has none.
  characters_per_token: [5, 4, 3]
  measured_why: >-
    The PDF's text is estimated at 4 characters a token, and 3 to 5 for the range. That is our assumption, for
    English prose.
