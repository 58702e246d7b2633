export default {
  'signin.title': '用登录码登录',
  'signin.code': '登录码',
  'signin.where': '在原来的设备上打开“设置”，再选“换到其他设备”。',
  'signin.go': '登录',
  'signin.wrong': '登录码有误、已使用或已过期，请重新获取。',
  'signin.replaces': '此浏览器当前的身份是 {name}。之后可以在账号页切换回来。',
};
