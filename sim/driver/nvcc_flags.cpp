#include "sim/driver/nvcc_flags.hpp"

#include <fmt/format.h>
#include <boost/tokenizer.hpp>

#include <algorithm>
#include <charconv>
#include <deque>
#include <map>

#include "sim/driver/unsupported.hpp"
#include "sim/options/options.hpp"

namespace warpcheck::driver {
namespace {

using Names = std::initializer_list<std::string_view>;

bool is_one_of(std::string_view word, Names names) { return std::ranges::find(names, word) != names.end(); }

Command split(const std::string& text, const char* separators) {
  const boost::tokenizer words(text, boost::escaped_list_separator<char>("", separators, "\""));
  Command parts(words.begin(), words.end());
  std::erase(parts, "");
  return parts;
}

bool is_linker_input(const std::filesystem::path& path) {
  return is_one_of(path.extension().string(), {".o", ".a", ".so", ".obj", ".dylib"}) ||
         path.filename().string().contains(".so.");
}

Language language_of(const std::filesystem::path& path) {
  const std::string extension = path.extension();
  if (extension == ".cu") return Language::cuda;
  if (extension == ".hip") return Language::hip;
  if (extension == ".c") return Language::c;
  if (is_one_of(extension, {".cpp", ".cc", ".cxx", ".c++", ".C"})) return Language::cxx;
  if (is_linker_input(path)) return Language::linker_input;
  if (extension == ".chpl")
    throw UsageError(
        fmt::format("{}: Chapel source is not read; examples/ shows the same kernels in C++", path.string()));
  throw UsageError(
      fmt::format("{}: not a source file (.cu, .hip, .cpp, .c) or an object; `-x cu` reads it as CUDA", path.string()));
}

class Parser {
 public:
  explicit Parser(const Command& arguments) : words_(arguments.begin(), arguments.end()) {}

  Job run() {
    Command paths;
    while (!words_.empty()) {
      word_ = take();
      if (!word_.starts_with('-')) {
        paths.push_back(word_);
      } else if (!read_goal() && !read_preprocessor_flag() && !read_ignored_flag() && !read_build_flag()) {
        unknown_.push_back(word_);
      }
    }
    if (!unknown_.empty() && !forwards_unknown_) throw UsageError(fmt::format("unknown option {}", unknown_.front()));
    for (const std::string& flag : unknown_)
      (flag.starts_with("-Wl,") ? job_.linker_flags : job_.host_flags).push_back(flag);
    for (const std::string& path : paths) {
      const bool keeps_language = is_linker_input(path) || (language_ == Language::hip && path.ends_with(".c"));
      job_.inputs.push_back({path, language_ && !keeps_language ? *language_ : language_of(path)});
    }

    // The checks need every access as the source has it, so the optimizer is ours to set.
    std::erase_if(job_.host_flags, [](std::string_view flag) {
      return flag.starts_with("-O") || flag.starts_with("-flto") || flag.starts_with("-fsanitize") || flag == "-g0";
    });
    return std::move(job_);
  }

 private:
  std::string take() {
    if (words_.empty()) throw UsageError(fmt::format("{} needs a value", word_));
    std::string next = std::move(words_.front());
    words_.pop_front();
    return next;
  }

  [[nodiscard]] bool is(Names names) const { return is_one_of(word_, names); }

  /// Accepts `-name value` and `-name=value`, and `-Xvalue` where the name is one letter.
  bool has_value(Names names) {
    return std::ranges::any_of(names, [&](std::string_view name) {
      if (!word_.starts_with(name)) return false;
      const std::string rest = word_.substr(name.size());
      if (!rest.empty() && rest.front() != '=' && name.size() != 2) return false;
      value_ = rest.empty() ? take() : rest.substr(rest.front() == '=' ? 1 : 0);
      return true;
    });
  }

  bool read_goal() {
    static const std::map<std::string_view, Goal> goals{{"-c", Goal::object},
                                                        {"--compile", Goal::object},
                                                        {"-dc", Goal::object},
                                                        {"--device-c", Goal::object},
                                                        {"-dw", Goal::object},
                                                        {"--device-w", Goal::object},
                                                        {"-E", Goal::preprocessed},
                                                        {"--preprocess", Goal::preprocessed},
                                                        {"-shared", Goal::shared_library},
                                                        {"--shared", Goal::shared_library},
                                                        {"-lib", Goal::archive},
                                                        {"--lib", Goal::archive},
                                                        {"-dlink", Goal::device_link},
                                                        {"--device-link", Goal::device_link},
                                                        {"-V", Goal::version},
                                                        {"--version", Goal::version},
                                                        {"-M", Goal::dependencies},
                                                        {"-MM", Goal::dependencies}};
    if (is({"-ptx", "--ptx", "-cubin", "--cubin", "-fatbin", "--fatbin"})) {
      throw UsageError(fmt::format("{} asks for GPU code, which warpcheck does not make", word_));
    }
    const auto goal = goals.find(word_);
    if (goal == goals.end()) return false;
    if (goal->second == Goal::dependencies) job_.dependency_flags.push_back(word_);
    if (goal->second != Goal::shared_library || job_.goal == Goal::program) job_.goal = goal->second;
    return true;
  }

  bool read_preprocessor_flag() {
    const auto forward = [&](const char* flag, Command& into) {
      for (const std::string& part : split(value_, ",")) into.insert(into.end(), {flag, part});
      return true;
    };
    if (has_value({"-isystem", "--system-include"})) return forward("-isystem", job_.preprocessor_flags);
    if (has_value({"-include", "--pre-include"})) return forward("-include", job_.preprocessor_flags);
    if (has_value({"-I", "--include-path"})) return forward("-I", job_.preprocessor_flags);
    if (has_value({"-U", "--undefine-macro"})) return forward("-U", job_.preprocessor_flags);
    if (has_value({"-MF", "--dependency-output"})) return forward("-MF", job_.dependency_flags);
    if (has_value({"-MT", "--dependency-target-name"})) return forward("-MT", job_.dependency_flags);
    if (has_value({"-D", "--define-macro"})) {
      job_.preprocessor_flags.push_back("-D" + value_);
    } else if (is({"-MD", "-MMD", "-MP"})) {
      job_.dependency_flags.push_back(word_);
    } else if (has_value({"-default-stream", "--default-stream"})) {
      if (value_ == "per-thread") job_.preprocessor_flags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
    } else {
      return false;
    }
    return true;
  }

  void read_architecture() {
    for (const std::string_view prefix : {"sm_", "compute_"}) {
      const std::size_t found = value_.find(prefix);
      unsigned number = 0;
      if (found == std::string::npos) continue;
      std::from_chars(value_.data() + found + prefix.size(), value_.data() + value_.size(), number);
      job_.architecture = std::max(job_.architecture, number);
      if (number > 0) return;
    }
    if (!is_one_of(value_, {"native", "all", "all-major"})) {
      throw UsageError(fmt::format("`{}` names no architecture, such as sm_90", value_));
    }
  }

  bool read_build_flag() {
    constexpr unsigned kMostOptionFiles = 256;
    if (is({"-g", "-G", "--debug", "--device-debug"})) {
      job_.debug = true;
    } else if (is({"-v", "--verbose"})) {
      job_.verbose = true;
    } else if (is({"-w", "--disable-warnings"})) {
      job_.host_flags.emplace_back("-w");
    } else if (is({"-forward-unknown-to-host-compiler", "--forward-unknown-to-host-compiler",
                   "-forward-unknown-opts"})) {
      forwards_unknown_ = true;
    } else if (has_value({"-std", "--std"})) {
      job_.standard = value_;
    } else if (has_value({"-arch", "--gpu-architecture", "-gencode", "--generate-code"})) {
      read_architecture();
    } else if (has_value({"-Xcompiler", "--compiler-options"})) {
      std::ranges::copy(split(value_, ", "), std::back_inserter(job_.host_flags));
    } else if (has_value({"-Xlinker", "--linker-options"})) {
      for (const std::string& part : split(value_, ", "))
        job_.linker_flags.insert(job_.linker_flags.end(), {"-Xlinker", part});
    } else if (has_value({"-optf", "--options-file"})) {
      if (++option_files_ > kMostOptionFiles) throw UsageError(fmt::format("{} includes itself", value_));
      const Command more = split(read_text(value_), " \t\n");
      words_.insert(words_.begin(), more.begin(), more.end());
    } else if (has_value({"-x", "--x"})) {
      language_ = language_of(value_ == "cuda" ? "source.cu" : "source." + value_);
    } else if (has_value({"-odir", "--output-directory"})) {
      throw UsageError("-odir is not supported: give the whole path with -o");
    } else if (has_value({"-o", "--output-file"})) {
      job_.output = value_;
    } else if (has_value({"-L", "--library-path"})) {
      for (const std::string& part : split(value_, ",")) job_.linker_flags.push_back("-L" + part);
    } else if (has_value({"-l", "--library"})) {
      for (const std::string& part : split(value_, ",")) add_library(part);
    } else {
      return false;
    }
    return true;
  }

  void add_library(const std::string& name) {
    if (is_one_of(name, {"cudart", "cudart_static", "cudadevrt", "cuda", "amdhip64"})) return;
    for (const std::string_view vendor :
         {"cublas", "cufft", "curand", "cusparse", "cusolver", "cudnn", "nccl", "nvrtc", "npp"}) {
      if (name.starts_with(vendor))
        throw Unsupported(fmt::format("-l{}: warpcheck does not support NVIDIA's libraries", name));
    }
    job_.linker_flags.push_back("-l" + name);
  }

  bool read_ignored_flag() {
    // nvcc takes each of these with one dash or two.
    const std::string original = word_;
    if (word_.starts_with("--")) word_.erase(0, 1);
    const bool ignored =
        is({"-lineinfo",
            "-generate-line-info",
            "-use_fast_math",
            "-m64",
            "-link",
            "-extended-lambda",
            "-expt-extended-lambda",
            "-expt-relaxed-constexpr",
            "-keep",
            "-save-temps",
            "-res-usage",
            "-resource-usage",
            "-Wno-deprecated-gpu-targets",
            "-Wno-deprecated-declarations",
            "-Wreorder",
            "-restrict",
            "-dlto",
            "-lto",
            "-allow-unsupported-compiler",
            "-extra-device-vectorization",
            "-src-in-ptx",
            "-source-in-ptx",
            "-pg",
            "-forward-unknown-to-host-linker",
            "-display-error-number",
            "-err-no",
            "-fgpu-rdc",
            "-munsafe-fp-atomics",
            "-Wext-lambda-captures-this",
            "-fsycl",
            "-O"}) ||
        has_value({"-O",
                   "-optimize",
                   "-code",
                   "-gpu-code",
                   "-ccbin",
                   "-compiler-bindir",
                   "-rdc",
                   "-relocatable-device-code",
                   "-Xptxas",
                   "-ptxas-options",
                   "-Xnvlink",
                   "-Xcudafe",
                   "-Xfatbin",
                   "-maxrregcount",
                   "-ftz",
                   "-prec-div",
                   "-prec-sqrt",
                   "-fmad",
                   "-cudart",
                   "-cudadevrt",
                   "-threads",
                   "-keep-dir",
                   "-machine",
                   "-Werror",
                   "-diag-suppress",
                   "-diag-warn",
                   "-diag-error",
                   "-dopt",
                   "-split-compile",
                   "-offload-arch",
                   "-fsycl-targets"}) ||
        (word_.starts_with("-t") && word_.find_first_not_of("0123456789", 2) == std::string::npos && has_value({"-t"}));
    word_ = original;
    return ignored;
  }

  std::deque<std::string> words_;
  std::string word_;
  std::string value_;
  Job job_;
  Command unknown_;
  std::optional<Language> language_;
  bool forwards_unknown_ = false;
  unsigned option_files_ = 0;
};

}  // namespace

Job parse_nvcc_flags(const Command& arguments, const models::DeviceProfile& device) {
  Job job = Parser(arguments).run();
  job.names_architecture = job.architecture != 0;
  // Of several architectures a device runs the best that it can, and it has no atomic from beyond its own.
  job.architecture =
      job.architecture == 0 ? device.compute_capability : std::min(job.architecture, device.compute_capability);
  job.for_lock_step = device.lock_step;
  return job;
}

}  // namespace warpcheck::driver
