export default {
  'report.what': 'What do you want to report?',
  'report.what.line': 'The message “{name}”',
  'report.what.name': 'The name “{name}”',
  'report.what.game': 'This game',
  'report.what.tournament': 'The tournament “{name}”',
  'report.why': 'Why?',
  'report.reason.offensive': 'Offensive',
  'report.reason.harassment': 'Bullying',
  'report.reason.spam': 'Spam',
  'report.reason.cheating': 'Cheating',
  'report.reason.other': 'Something else',
  'report.note': 'Note (optional)',
  'report.private': 'Moderators will see your name. The player you report is not told.',
  'report.withChat': 'They will also see the chat around it, as you can read it.',
  'report.send': 'Send report',
  'report.sent': 'Thank you. The moderators have your report.',
  'report.nobody': 'There is nobody else here to report.',
  'report.unread':
    'This site has no moderators, so nobody would read a report. You can mute or block a player, or tell whoever runs the site.',
  takedown: 'Take down',
  'takedown.done': 'Taken down',
  'takedown.about.line': 'The message will be deleted for everyone.',
  'takedown.about.name':
    'The player will get a made-up name that they can’t change. An account then signs in with that name.',
  'takedown.about.game':
    'The game will leave the public lists. If it isn’t over, it will be aborted, and no rating will change.',
  'takedown.about.tournament': 'The tournament will be deleted for good, and its games in progress aborted.',
};
