import type { Cause } from "@/protocol/events";
import { formatBytes } from "@/protocol/format";
import { LIMITS } from "@/protocol/limits";
import type { Dictionary } from "./en";

const CAUSES: Record<Cause["kind"], string> = {
  no_model: "此任务没有可用的模型，请连接或另选一个。",
  bad_key: "模型服务不接受此 API 密钥，请在模型设置中检查。",
  no_balance: "模型服务的余额或配额已用完，请充值或换一个模型。",
  unknown_model: "模型服务找不到此模型，请检查模型名称。",
  context_full: "此任务已占满模型的上下文窗口，请换用更大的模型或新建任务。",
  rate_limited: "模型服务正在限流，请稍后重试或换一个模型。",
  unreachable: "无法连接模型服务，请检查地址以及服务是否在运行。",
  refused: "模型服务拒绝了请求。",
  user: "已按你的要求暂停。",
  no_sandbox: "沙箱无法启动。",
  internal: "Handiwork 遇到了错误。",
};

const SIGN_IN: Record<string, string> = {
  INVALID_EMAIL_OR_PASSWORD: "邮箱或密码不正确。",
  INVALID_EMAIL: "邮箱格式不正确。",
  429: "尝试次数过多，请稍后再试。",
};

const PRESETS: Record<string, { label?: string; hint?: string }> = {
  openai: { hint: "从 gpt-5.4 起，模型在此接口只有关闭推理才能使用工具，部分模型完全不能。请先测试连接。" },
  azure: { hint: "请把 NAME 换成你的资源名称；模型一栏填写部署名称。" },
  anthropic: { hint: "此接口不缓存提示词。长任务改用支持缓存的 OpenRouter 更省钱。" },
  qwen: { label: "通义千问", hint: "中国大陆账号请使用 dashscope.aliyuncs.com。" },
  kimi: { hint: "中国大陆账号请使用 api.moonshot.cn。" },
  glm: { label: "智谱 GLM", hint: "编程套餐的路径是 /api/coding/paas/v4；中国大陆请使用 open.bigmodel.cn。" },
  openrouter: { hint: "请选择支持工具调用的模型。" },
  ollama: { hint: "请用 OLLAMA_CONTEXT_LENGTH=64000 启动 Ollama。默认可能只有 4,000 个 token，超出部分会被直接丢弃。" },
  "llama-cpp": { hint: "较旧的版本监听 8080 端口。" },
  vllm: { hint: "启动 vLLM 时请加上 --enable-auto-tool-choice，以及适合该模型的 --tool-call-parser。" },
  custom: { label: "其他服务", hint: "任何提供 OpenAI Chat Completions 且支持工具调用的服务。地址通常以 /v1 结尾。" },
};

const EXAMPLES: Record<string, string> = { "sales-report": "把销售数据做成 PDF 报告" };

/** The details quote a provider or the system, so they stay as they came. */
export const server: Dictionary["server"] = {
  signIn: (code, message) => SIGN_IN[code] ?? message,
  cause: ({ kind, message }) => `${CAUSES[kind]}\n详情：${message}`,
  retry: (reason) => `模型请求未成功（${reason}）`,
  tested: (ok, message) => (ok ? "连接正常，模型成功调用了工具。" : `测试未通过。详情：${message}`),
  example: (name, title) => EXAMPLES[name] ?? title,
  preset: (id, preset) => ({ ...preset, ...PRESETS[id] }),
  refusals: {
    invalid: (fault) => `输入有误：${fault}`,
    signIn: () => "请先登录。",
    alreadySetUp: () => "所有者账号已存在，请直接登录。",
    wrongCode: () => "初始化代码不正确。它在 npm start 输出的链接中。",
    noRoute: () => "没有这个接口。",
    requestTooLarge: (limit) => `请求超过了 ${limit}，长文本请作为文件附上。`,
    diskFull: () => "服务器磁盘已满。",
    internal: () => "服务器出错，原因见服务器日志。",
    stopping: () => "服务器正在关闭，请在它恢复后重试。",
    noConnection: () => "没有这个模型连接。",
    modelGone: () => "该模型已断开，请另选一个。",
    setByEnvironment: () => "此模型由环境变量设置，请在那里修改。",
    keyNeeded: () => "地址已更改，请重新输入 API 密钥。",
    modelHost: (fault) => `无法获取模型列表。详情：${fault}`,
    noTask: () => "没有这个任务。",
    noExample: (known) => `没有这个示例。可用的有：${known}。`,
    noEvent: (last) => `任务中没有这个事件，编号范围是 1 到 ${last}。`,
    notAMessage: () => "该事件不是消息，无法替换。",
    noShare: () => "此链接不存在，或已被所有者关闭。",
    uploadGone: () => "服务器上找不到某个附件，请重新添加。",
    fileTooLarge: () => `文件超过了 ${formatBytes(LIMITS.fileBytes)} 的上限。`,
    needsName: () => "文件需要一个名称。",
    noBlob: () => "此任务中没有这个文件。",
    noFile: (path) => `${path} 不存在。`,
    exists: (path) => `${path} 已存在。`,
    changed: (path) => `${path} 在你打开之后已被修改。`,
    notAFolder: (path) => `${path} 不是文件夹。`,
    isAFolder: (path) => `${path} 是文件夹。`,
    intoItself: (path) => `不能把 ${path} 移到它自己里面。`,
    nameTooLong: () => "名称太长。",
    keptByServer: (path) => `${path} 由 Handiwork 自动维护，不能修改。`,
    untracked: (name) => `名为 ${name} 的文件夹不计入历史记录，请在终端中操作。`,
    notInHistory: (path) => `历史记录中没有 ${path} 的内容，请在终端中操作。`,
    tooManyFiles: () => "工作区的文件数已达上限，请先删除一些。",
    sandboxLost: () => "沙箱意外停止，未做任何更改，请重试。",
  },
};
