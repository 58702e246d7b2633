export default {
  'firstAdmin.title': '成为管理员',
  'firstAdmin.about': '本站还没有管理员。你在这里创建的账号将管理本站。',
  'firstAdmin.make': '创建管理员账号',
  'firstAdmin.promote.about': '本站还没有管理员。你已登录为 {name}。',
  'firstAdmin.promote': '将此账号设为管理员',
  'firstAdmin.another': '要用已有的账号管理本站，请先登录该账号。',
  'firstAdmin.over': '此链接已失效',
  'firstAdmin.again': '请重启服务器：只要还没有管理员，它每次启动都会输出一个新链接。',
  'firstAdmin.command': '也可以在服务器的命令行中任命一个账号：',
  'firstAdmin.signIn': '我已经是管理员',
};
