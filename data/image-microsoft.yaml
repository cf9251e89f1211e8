# Azure OpenAI follows image-openai.yaml. AI Builder does not: its small images are flat.
rules:
  - id: ai-builder
    source: https://github.com/MicrosoftDocs/ai-builder, licensing-prompt-tokens.md
    checked: 2027-01-02
    models: 'ai-?builder'
    levels:
      default: &tiles {kind: tiles, base: 85, per_tile: 170, tile: 512, long_side: 2048, short_side: 768, flat_under: 512}
    doubts:
      - formula: {<<: *tiles, flat_under: 513}
        why: Microsoft does not say whether a side of exactly 512 px is still flat.
    pdf:
      dpi: 150
      doubts:
        - {dpi: 72, why: Microsoft does not publish the resolution of a page's image. The low end is 72 dpi.}
