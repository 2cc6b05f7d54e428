display_information:
  name: Foosking
  description: Keeps the office foosball ladder
  background_color: "#14532d"
features:
  app_home:
    home_tab_enabled: true
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  bot_user:
    display_name: Foosking
    always_online: true
  shortcuts:
    - name: Report a match
      type: global
      callback_id: report_match
      description: Record a foosball result
  slash_commands:
    - command: /match
      description: Report a foosball match
      usage_hint: "@a @b vs @c @d 10-7"
      should_escape: true
    - command: /foos
      description: The foosball ladder
      usage_hint: play, board, stats, why, undo, cup, help
      should_escape: true
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - channels:read
      - chat:write
      - commands
      - files:read
      - files:write
      - groups:read
      - im:history
      - im:write
      - users:read
    bot_optional:
      - files:read
settings:
  event_subscriptions:
    bot_events:
      - app_home_opened
      - app_mention
      - message.im
      - user_change
  interactivity:
    is_enabled: true
  org_deploy_enabled: false
  socket_mode_enabled: true
  token_rotation_enabled: false
