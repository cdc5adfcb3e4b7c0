name: site
config-version: 2
profile: wardcast
clean-targets: [target]

flags:
  send_anonymous_usage_stats: false

on-run-start:
  - "{{ require_wardcast() }}"

# Settings. Any that is not listed here has its default: see wardcast's docs/settings.md.
