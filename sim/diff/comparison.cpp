#include "sim/diff/comparison.hpp"

#include <fmt/format.h>

#include "models/models.hpp"
#include "sim/checks/describe.hpp"
#include "sim/checks/shadow.hpp"
#include "sim/report/merge.hpp"
#include "sim/report/render.hpp"

namespace warpcheck::sim {
namespace {

/// True if anything changed.
bool adopt(const Bytes& contents, const Allocation& own) {
  auto* memory = reinterpret_cast<std::uint8_t*>(address_of(own.offset));
  if (std::ranges::equal(contents, std::span(memory, own.size))) return false;
  for (std::size_t byte = 0; byte < own.size; ++byte) {
    if (std::exchange(memory[byte], contents[byte]) != contents[byte]) mark_filled(own.offset + byte, 1);
  }
  return true;
}

std::string name_of(const Allocation& buffer) {
  return buffer.name != nullptr ? fmt::format("`{}`", buffer.name) : fmt::format("buffer {}", buffer.number);
}

site launch_site(const Task& task) { return describe_site(task.issued_at, "launch", task.name); }

}  // namespace

Comparison::Comparison(const std::string& path)
    : record_(record::load(path)), summary_{record_.device, record_.toolkit} {}

Bytes& Comparison::on_hardware(const record::Buffer& buffer, const Bytes& news) {
  Bytes& contents = hardware_[{buffer.number, fmt::format("{} {}", buffer.name, buffer.address)}];
  if (!news.empty()) contents = news;
  return contents;
}

void Comparison::part_ways(const site& where, const std::string& how, results& found) {
  has_parted_ = true;
  found.findings.push_back(
      {.kind = finding_kind::hardware_mismatch,
       .message = "the program takes another path than it did on the GPU: " + how,
       .sites = {where},
       .help = "give both the same input, and the same device limits; later launches were not compared"});
}

void Comparison::start_launch(const Task& task, results& found) {
  if (has_parted_) return;
  const std::uint64_t number = summary_.launches + 1;
  if (std::exchange(task_, &task) != nullptr) {
    has_parted_ = true;
    found.gaps.push_back(fmt::format("launch {} overlaps another, so it and later ones were not compared", number));
    return;
  }
  if (number > record_.launches.size()) {
    part_ways(launch_site(task), fmt::format("the GPU had no launch {}", number), found);
    return;
  }
  const record::Launch& launch = record_.launches[summary_.launches];
  const auto as_array = [](abi::index3 shape) { return std::array{shape.x, shape.y, shape.z}; };
  pairs_.emplace(launch);
  if (launch.grid != as_array(task.grid) || launch.block != as_array(task.block)) {
    part_ways(launch_site(task),
              fmt::format("launch {} had {} blocks of {} threads there", number, fmt::join(launch.grid, " x "),
                          fmt::join(launch.block, " x ")),
              found);
    return;
  }
  if (!pairs_->fit()) {
    part_ways(launch_site(task), fmt::format("at launch {} it had other allocations there", number), found);
    return;
  }
  inputs_differed_ = false;
  for (const auto& [recorded, own] : pairs_->all()) {
    const Bytes& contents = on_hardware(*recorded, recorded->before);
    if (own != nullptr && adopt(pairs_->translated(contents, *own), *own)) inputs_differed_ = true;
  }
  before_.emplace();
}

std::map<const Allocation*, Judgement> Comparison::judge(Differing differing, const Reruns& reruns) const {
  Provenance provenance;
  for (const auto& [own, versions] : differing) provenance.watch(own->offset, own->size);
  const auto run = [&](Chooser&& chooser, Rounding rounding) {
    before_->restore();
    provenance.start_execution(rounding);
    if (!reruns.run(chooser, provenance)) return false;
    for (auto& [own, versions] : differing)
      (rounding == Rounding::as_host ? versions.by_schedule : versions.by_rounding).push_back(contents_of(*own));
    return true;
  };
  const auto run_at_random = [&](std::uint64_t count) {
    constexpr std::array<std::uint32_t, 3> kPreemptPeriods{1024, 64, 3};
    for (; count > 0; --count)
      run(RandomChooser(provenance.executions(), kPreemptPeriods.at(count % 3)), Rounding::as_host);
  };
  std::map<const Allocation*, Judgement> judgements;
  const auto all_is_explained = [&] {
    for (const auto& [own, versions] : differing) judgements[own] = judge_buffer(versions, provenance, own->offset);
    return std::ranges::all_of(judgements,
                               [](const auto& entry) { return entry.second.wrong + entry.second.undecided == 0; });
  };

  if (run(InOrderChooser(), Rounding::as_host) && provenance.may_round_otherwise()) {
    for (const Rounding rounding : {Rounding::up, Rounding::down, Rounding::at_random, Rounding::at_random,
                                    Rounding::at_random, Rounding::at_random})
      run(InOrderChooser(), rounding);
  }
  run(ReversedChooser(), Rounding::as_host);
  run_at_random(1);
  if (all_is_explained() || !provenance.may_depend_on_order()) return judgements;
  // What looks determined may only be rare to vary. A small launch can afford to look harder.
  constexpr std::uint64_t kThreadsToTry = 1U << 20U;
  run_at_random(std::clamp<std::uint64_t>(kThreadsToTry / (volume(task_->grid) * volume(task_->block)), 3, 96));
  all_is_explained();
  return judgements;
}

void Comparison::report(const Task& task, const Allocation& buffer, const Judgement& judgement, results& found) const {
  if (judgement.wrong + judgement.undecided == 0) return;
  const Difference& first = judgement.wrong > 0 ? *judgement.first_wrong : *judgement.first_undecided;
  const site writer = first.writer == 0
                          ? launch_site(task)
                          : describe_site(sites.stack(first.writer), describe_access(sites.access(first.writer)), {});
  const std::string what =
      fmt::format("after launch {}, element {} of {} is {} on the GPU and {} in the simulator", summary_.launches,
                  first.start / first.size, name_of(buffer), first.hardware, first.simulated);

  // Once a kernel has a fault, no result of it is wrong: the GPU only shows what the fault can do.
  const auto is_fault = [](const finding& each) {
    return each.severity == severity::error && each.kind != finding_kind::hardware_mismatch;
  };
  auto cause = std::ranges::find_if(found.findings, [&](const finding& each) {
    return is_fault(each) && names_all_lines(each, {.sites = {writer}});
  });
  if (cause == found.findings.end()) cause = std::ranges::find_if(found.findings, is_fault);
  if (cause == found.findings.end() && std::ranges::any_of(found.suppressed, is_fault)) return;
  if (cause != found.findings.end()) {
    cause->notes.push_back(what);
  } else if (judgement.wrong == 0) {
    found.gaps.push_back(
        fmt::format("{}: {}; it depends on the order of threads, in a way that gives no rule to compare it by",
                    format_line(writer), what));
  } else {
    finding mismatch{.kind = finding_kind::hardware_mismatch,
                     .message = what,
                     .sites = {writer},
                     .notes = {first.reason},
                     .kernel = task.name,
                     .memory = describe_memory(buffer, buffer.offset + first.start),
                     .count = judgement.wrong};
    for (const std::string& notice : found.notices) mismatch.notes.push_back("the cause may be " + notice);
    if (inputs_differed_)
      mismatch.notes.emplace_back(
          "the host filled memory otherwise than it did on the GPU, so the kernel's arguments may differ too");
    found.findings.push_back(std::move(mismatch));
  }
}

void Comparison::compare_states(const Task& task, const Reruns& reruns, results& found) {
  using State = std::vector<Bytes>;
  std::vector<const Allocation*> buffers;
  for (const auto& [recorded, own] : pairs_->all()) {
    if (own != nullptr) buffers.push_back(own);
  }
  const auto in_memory = [&] {
    State state(buffers.size());
    std::ranges::transform(buffers, state.begin(), [](const Allocation* own) { return contents_of(*own); });
    return state;
  };
  before_->restore();
  const State start = in_memory();
  const auto spell = [&](const State& state) {
    std::vector<std::string> changes;
    for (std::size_t index = 0; index < buffers.size(); ++index) {
      const std::size_t size = buffers[index]->size % 4 == 0 ? 4 : 1;
      for (std::size_t byte = 0; byte < buffers[index]->size; byte += size) {
        const auto bits = [&](const State& in) { return load_bits(const_cast<std::uint8_t*>(&in[index][byte]), size); };
        // A variable of one word is shown even if it is as it was.
        if (bits(state) != bits(start) || (buffers[index]->name != nullptr && buffers[index]->size == size))
          changes.push_back(describe_element(*buffers[index], buffers[index]->offset + byte, size) + '=' +
                            describe_bits(bits(state), size));
      }
    }
    return changes.empty() ? "nothing changed" : fmt::to_string(fmt::join(changes, ", "));
  };

  OutcomeTable table{fmt::format("launch {}, {}", summary_.launches, task.name)};
  for (const record::SeenState& seen : record_.launches[summary_.launches - 1].states) {
    State state;
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(seen.words.data());
    for (const auto& [recorded, own] : pairs_->all()) {
      if (own != nullptr) state.push_back(pairs_->translated({bytes, bytes + own->size}, *own));
      bytes += round_up(recorded->size, 8);
    }
    table.rows[spell(state)].count += seen.count;
  }
  for (const model* each : models::kBuiltIn) {
    before_->restore();
    if (reruns.explore(*each, [&] { table.rows[spell(in_memory())].allowed_by.emplace(each->name); }))
      table.models.emplace_back(each->name);
  }
  merge_results(found, table.judge(reruns.chosen_model->name, launch_site(task)));
  summary_.tables.push_back(std::move(table));
}

void Comparison::end_launch(const Task& task, const Reruns& reruns, results& found) {
  if (has_parted_ || task_ != &task) return;
  const bool was_repeated = !record_.launches[summary_.launches++].states.empty();
  const SavedMemory after;
  for (const Allocation* own : allocations().live()) {
    const Bytes* before = before_->find(*own);
    if (own->name != nullptr && own->allocated_at.front() == 0 && !pairs_->has(*own) && before != nullptr &&
        *before != *after.find(*own))
      found.gaps.push_back(fmt::format("the record does not have {}, so it was not compared", name_of(*own)));
  }
  Differing differing;
  for (const auto& [recorded, own] : pairs_->all()) {
    const Bytes& contents = on_hardware(*recorded, recorded->after);
    if (own == nullptr || own->freed_at) continue;
    Bytes hardware = pairs_->translated(contents, *own);
    if (hardware != *after.find(*own)) differing[own] = {std::move(hardware), {*after.find(*own)}, {}};
  }

  // The states of a repeated launch are held to the model itself.
  if (was_repeated) {
    compare_states(task, reruns, found);
  } else if (!differing.empty()) {
    const std::map<const Allocation*, Judgement> judgements = judge(differing, reruns);
    for (const auto& [recorded, own] : pairs_->all()) {
      const auto entry = judgements.find(own);
      if (entry == judgements.end()) continue;
      summary_.reordered += entry->second.reordered;
      summary_.rounded += entry->second.rounded;
      summary_.unexplained += entry->second.wrong + entry->second.undecided;
      report(task, *own, entry->second, found);
    }
  }
  after.restore();
  for (const auto& [own, versions] : differing) adopt(versions.hardware, *own);
  before_.reset();
  task_ = nullptr;
}

results Comparison::finish() {
  results found;
  if (!has_parted_ && summary_.launches < record_.launches.size()) {
    part_ways({{record_.files.empty() ? "" : record_.files.front(), 1, {}}, "the end of the program"},
              fmt::format("the GPU had {} launches, not {}", record_.launches.size(), summary_.launches), found);
  }
  return found;
}

}  // namespace warpcheck::sim
