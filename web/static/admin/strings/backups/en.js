export default {
  'backups.scheduled': 'Scheduled backups',
  'backups.schedule': 'Time between backups: {interval}. Backups kept: {count}.',
  'backups.unscheduled':
    'This server takes no backups by itself. To have one every day, start it with a folder for them:',
  'backups.now': 'Back up now',
  'backups.running': 'A backup is being taken…',
  'backups.done': 'The backup was taken and checked.',
  'backups.none': 'There is no backup yet.',
  'backups.failed': 'A backup failed on {time}, and will be tried again.',
  'backups.elsewhere': 'A copy somewhere else',
  'backups.elsewhere.text': 'If the server is lost, so are the backups on it. Keep a copy on another device.',
  'backups.download': 'Download',
  'backups.download.title': 'Download a backup',
  'backups.download.one': 'Download the backup of {time}',
  'backups.download.new': 'Download a new backup',
  'backups.downloading': 'The download will start in a moment.',
  'backups.secrets':
    'A backup holds every secret of this site, and everyone’s private chat. Keep it where only you can read it.',
  'backups.password': 'Your password',
  'backups.restore': 'How to restore',
  'backups.restore.stop': 'Stop the server. On a new machine, install Melonpit.',
  'backups.restore.run':
    'Run this in the server’s folder, with the backup’s name in place of `FILE`. If the server has a `--database` flag, add it.',
  'backups.restore.start': 'Start the server. Games go on from where the backup has them, and no clock loses time.',
  'backups.restore.safe': 'The backup is checked first, and the database that it replaces is kept.',
};
