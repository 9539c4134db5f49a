/** A starting point for a model connection. Window and vision suit the provider's usual models and can be edited. */
export interface Preset {
  id: string;
  label: string;
  baseUrl: string;
  needsKey: boolean;
  hint?: string;
  contextWindow: number | null;
  vision: boolean;
}

export const PRESETS: Preset[] = [
  {
    id: "openai",
    label: "OpenAI",
    baseUrl: "https://api.openai.com/v1",
    needsKey: true,
    hint: "From gpt-5.4 on, models use tools here only with reasoning off, and some not at all. Test the connection.",
    contextWindow: 128_000,
    vision: true,
  },
  {
    id: "azure",
    label: "Azure OpenAI",
    baseUrl: "https://NAME.openai.azure.com/openai/v1",
    needsKey: true,
    hint: "Replace NAME with your resource's name. The model is the name of your deployment.",
    contextWindow: 128_000,
    vision: true,
  },
  {
    id: "anthropic",
    label: "Anthropic",
    baseUrl: "https://api.anthropic.com/v1",
    needsKey: true,
    hint: "This endpoint does not cache prompts. Long tasks cost less through OpenRouter, which does.",
    contextWindow: 200_000,
    vision: true,
  },
  {
    id: "gemini",
    label: "Google Gemini",
    baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai",
    needsKey: true,
    contextWindow: 1_000_000,
    vision: true,
  },
  {
    id: "deepseek",
    label: "DeepSeek",
    baseUrl: "https://api.deepseek.com",
    needsKey: true,
    contextWindow: 128_000,
    vision: false,
  },
  {
    id: "qwen",
    label: "Qwen",
    baseUrl: "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
    needsKey: true,
    hint: "For an account in mainland China, use dashscope.aliyuncs.com.",
    contextWindow: 128_000,
    vision: false,
  },
  {
    id: "kimi",
    label: "Kimi",
    baseUrl: "https://api.moonshot.ai/v1",
    needsKey: true,
    hint: "For an account in mainland China, use api.moonshot.cn.",
    contextWindow: 128_000,
    vision: false,
  },
  {
    id: "glm",
    label: "GLM",
    baseUrl: "https://api.z.ai/api/paas/v4",
    needsKey: true,
    hint: "On the coding plan, the path is /api/coding/paas/v4. In mainland China, use open.bigmodel.cn.",
    contextWindow: 128_000,
    vision: false,
  },
  {
    id: "minimax",
    label: "MiniMax",
    baseUrl: "https://api.minimax.io/v1",
    needsKey: true,
    contextWindow: 200_000,
    vision: false,
  },
  {
    id: "openrouter",
    label: "OpenRouter",
    baseUrl: "https://openrouter.ai/api/v1",
    needsKey: true,
    hint: "Choose a model that supports tools.",
    contextWindow: null,
    vision: false,
  },
  {
    id: "ollama",
    label: "Ollama",
    baseUrl: "http://localhost:11434/v1",
    needsKey: false,
    hint: "Start Ollama with OLLAMA_CONTEXT_LENGTH=64000. Its default can be 4,000 tokens, and it silently drops the rest.",
    contextWindow: 64_000,
    vision: false,
  },
  {
    id: "llama-cpp",
    label: "llama.cpp",
    baseUrl: "http://localhost:9931/v1",
    needsKey: false,
    hint: "Older versions listen on port 8080.",
    contextWindow: null,
    vision: false,
  },
  {
    id: "vllm",
    label: "vLLM",
    baseUrl: "http://localhost:8000/v1",
    needsKey: false,
    hint: "Start vLLM with --enable-auto-tool-choice and the --tool-call-parser for your model.",
    contextWindow: null,
    vision: false,
  },
  {
    id: "custom",
    label: "Another host",
    baseUrl: "",
    needsKey: false,
    hint: "Any host that serves OpenAI's Chat Completions with tools. The base URL usually ends in /v1.",
    contextWindow: null,
    vision: false,
  },
];
