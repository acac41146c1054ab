#include <fmt/format.h>

#include <map>

#include "sim/rewriter/edits.hpp"
#include "sim/rewriter/outline.hpp"
#include "sim/rewriter/rewriter.hpp"

namespace warpcheck::rewriter {
namespace {

/// One pass, with each item under a key that is the same in the other pass if the item is.
class Pass {
 public:
  explicit Pass(std::string_view text) : tokens(text), items(outline(tokens)) {
    std::map<std::string, unsigned> seen;
    for (std::size_t index = 0; index < items.size(); ++index) {
      const std::string name = items[index].scope + ' ' + identify(items[index]);
      keys.push_back(fmt::format("{} {}", name, seen[name]++));
      by_key.emplace(keys.back(), index);
    }
  }

  [[nodiscard]] std::string words(std::size_t begin, std::size_t end) const {
    std::string joined;
    for (; begin < end; ++begin) {
      if (!is_cuda_qualifier(tokens[begin])) joined.append(tokens[begin]) += ' ';
    }
    return joined;
  }

  /// The tokens as they stand, placed on their own lines wherever the text goes.
  [[nodiscard]] std::string excerpt(std::size_t begin, std::size_t end) const {
    return tokens.line_marker(begin).append(
        tokens.text().substr(tokens.start_of(begin), tokens.end_of(end - 1) - tokens.start_of(begin)));
  }

  Tokens tokens;
  std::vector<Item> items;
  std::vector<std::string> keys;
  std::map<std::string, std::size_t> by_key;

 private:
  [[nodiscard]] std::string identify(const Item& item) const {
    if (item.kind == Item::Kind::function) return words(item.begin, item.body);
    const std::size_t end = item.end - 1;
    const std::size_t equals = tokens.find_outer(after_template_header(tokens, item.begin), end, "=");
    const std::size_t head_end = std::min(equals, tokens.find_outer(item.begin, end, "{"));
    if (item.kind == Item::Kind::declaration && tokens[item.begin] == "typedef" && head_end == end) {
      return std::string(tokens[find_declarators(tokens, item.begin, end).back().name]);
    }
    return words(item.begin, item.kind == Item::Kind::declaration ? head_end : item.end);
  }
};

bool has_members(const Pass& pass, const Item& item) {
  const std::size_t end = item.end - 1;
  return item.kind == Item::Kind::declaration &&
         pass.tokens.find_outer(item.begin, end, "{") <
             pass.tokens.find_outer(after_template_header(pass.tokens, item.begin), end, "=") &&
         (pass.tokens.contains(item.begin, end, "struct") || pass.tokens.contains(item.begin, end, "class") ||
          pass.tokens.contains(item.begin, end, "union"));
}

void merge_item(const Pass& host, const Item& ours, const Pass& device, const Item& theirs, Edits& edits) {
  if (host.words(ours.begin, ours.end) == device.words(theirs.begin, theirs.end) || has_members(host, ours)) return;
  const auto in_head = [&](std::string_view word) { return device.tokens.contains(theirs.begin, theirs.body, word); };
  const bool only_on_device =
      in_head("__global__") || (in_head("__device__") && (!in_head("__host__") || in_head("constexpr")));
  if (ours.kind != Item::Kind::function || only_on_device) {
    edits.erase(ours.begin, ours.end);
    edits.insert_after(ours.end - 1, device.excerpt(theirs.begin, theirs.end) + host.tokens.line_marker(ours.end - 1));
  } else if (device.tokens.contains(theirs.begin, theirs.end, "__device__")) {
    // A host function gets here if it holds a device lambda, and then only that lambda may differ.
    if (in_head("__device__")) {
      edits.insert_after(ours.body,
                         fmt::format(" if (::warpcheck::abi::in_kernel()) {} else {{{}",
                                     device.excerpt(theirs.body, theirs.end), host.tokens.line_marker(ours.body)));
      edits.insert_before(ours.end - 1, "}");
      return;
    }
    std::size_t other = theirs.body;
    const auto next_device_lambda = [](const Tokens& tokens, std::size_t& at, std::size_t end) {
      for (; at < end; ++at) {
        const std::optional<std::size_t> body = lambda_body(tokens, at);
        if (body && tokens.contains(at, *body, "__device__")) return (at = *body, true);
      }
      return false;
    };
    for (std::size_t at = ours.body;
         next_device_lambda(host.tokens, at, ours.end) && next_device_lambda(device.tokens, other, theirs.end);
         at = host.tokens.after(at), other = device.tokens.after(other)) {
      edits.insert_after(at,
                         fmt::format(" if (::warpcheck::abi::in_kernel()) {} else {{{}",
                                     device.excerpt(other, device.tokens.after(other)), host.tokens.line_marker(at)));
      edits.insert_before(host.tokens.partner(at), "}");
    }
  }
}

}  // namespace

std::string merge_passes(std::string_view host_pass, std::string_view device_pass) {
  const Pass host(host_pass);
  const Pass device(device_pass);
  Edits edits(host.tokens);

  // An item that only the device pass has goes in after the last token that both have.
  std::optional<std::size_t> anchor;
  for (std::size_t index = 0; index < device.items.size(); ++index) {
    const Item& theirs = device.items[index];
    const auto twin = host.by_key.find(device.keys[index]);
    if (twin != host.by_key.end()) {
      const Item& ours = host.items[twin->second];
      merge_item(host, ours, device, theirs, edits);
      anchor = ours.end - 1;
      continue;
    }
    std::size_t owner = index;
    while (device.items[owner].in_class && owner + 1 < device.items.size()) ++owner;
    const auto class_twin = host.by_key.find(device.keys[owner]);
    if (theirs.in_class && class_twin == host.by_key.end()) continue;
    std::size_t place = anchor.value_or(0);
    if (theirs.in_class) {
      const Item& whole = host.items[class_twin->second];
      place = std::max(place, host.tokens.find_outer(whole.begin, whole.end, "{"));
    }
    if (place >= host.tokens.size()) continue;
    const std::string text = device.excerpt(theirs.begin, theirs.end) + host.tokens.line_marker(place);
    anchor || theirs.in_class ? edits.insert_after(place, text) : edits.insert_before(place, text);
  }
  return edits.apply();
}

}  // namespace warpcheck::rewriter
