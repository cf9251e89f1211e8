# The detail levels are Gemini's media_resolution.
shared:
  guide: &guide
    source: https://ai.google.dev/gemini-api/docs/image-understanding
    checked: 2027-01-02
    sellers: [google]
  crops: &crops {kind: crops, per_tile: 258, single_up_to: 384, tiles_per_short_side: 3/2, tile_between: [256, 768]}
  observed-crops: &observed-crops {<<: *crops, extra_tiles: 1}
  extra-tile: &extra-tile >-
    Google calls its tile formula rough: Gemini 2.0 Flash has been seen to bill one tile more than it gives.
  # https://ai.google.dev/gemini-api/docs/document-processing
  pdf: &pdf {dpi: 72, max_pages: 1000, levels: {default: {kind: flat, tokens: 258}}}
  fitted: &fitted The grid is fitted to observed counts, not published. The high end is Google's documented maximum.
  disputed: &disputed >-
    Gemini 2.5 has been seen to count a flat 258 at every size, but Google documents tiles in one place and about
    2,048 tokens in another.

rules:
  - <<: *guide
    id: gemini-3
    source: https://ai.google.dev/gemini-api/docs/media-resolution
    models: 'gemini-[3-9](-\d)?-(?!live|transcribe|tts|embedding)[a-z]+(-lite)?'
    default: high
    levels:
      low: &low {kind: shape grid, budget: 280}
      medium: &medium {kind: shape grid, budget: 560}
      high: &high {kind: shape grid, budget: 1120}
      ultra_high: {kind: shape grid, budget: 2240}
    doubts:
      - &low-maximum {details: [low], formula: {kind: flat, tokens: 280}, why: *fitted}
      - &medium-maximum {details: [medium], formula: {kind: flat, tokens: 560}, why: *fitted}
      - &high-maximum {details: [high], formula: {kind: flat, tokens: 1120}, why: *fitted}
      - {details: [ultra_high], formula: {kind: flat, tokens: 2240}, why: *fitted}
    pdf:
      dpi: 72
      max_pages: 1000
      levels: {default: *medium, low: *low, medium: *medium, high: *high}
      doubts:
        - *low-maximum
        - *medium-maximum
        - *high-maximum
        - details: [default]
          formula: *high
          why: With no resolution set, a page was billed at medium on Vertex AI and at high on the Developer API.

  - <<: *guide
    id: gemini-2.5
    source: https://github.com/googleapis/python-genai/issues/1349, https://ai.google.dev/gemini-api/docs/media-resolution
    models: 'gemini-2-5-(pro|flash(-lite)?)'
    levels:
      default: {kind: flat, tokens: 258}
      low: {kind: flat, tokens: 64}
      medium: {kind: flat, tokens: 256}
      high: {kind: flat, tokens: 258}
    doubts:
      - {details: [default, high], formula: *crops, why: *disputed}
      - {details: [default, high], formula: {kind: flat, tokens: 2048}, why: *disputed}
    pdf: *pdf

  - <<: *guide
    id: gemini-2.0-flash
    models: 'gemini-2-0-flash'
    levels: {default: *observed-crops}
    doubts: [{formula: *crops, why: *extra-tile}]
    pdf: *pdf

  - <<: *guide
    id: gemini-2.x
    models: 'gemini-2-0-(flash-lite|pro)'
    levels: {default: *crops}
    doubts: [{formula: *observed-crops, why: *extra-tile}]
    pdf: *pdf
