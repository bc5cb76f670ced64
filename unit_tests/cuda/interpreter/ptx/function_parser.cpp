#include "ptx/function_parser.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "instructions/decode.hpp"
#include "machine/fault.hpp"
#include "machine/thread.hpp"

namespace heddle::interpreter {
namespace {

using Names = std::unordered_map<std::string_view, Operand>;

/// Keeps every frame aligned for the variables in it.
constexpr Word frame_alignment = 256;

Names predefined_names() {
  using namespace registers;
  return {
      {"_", {sink}},
      {"WARP_SZ", {.plus = warp_size}},
      {"%tid.x", {thread_index}},
      {"%tid.y", {thread_index + 1}},
      {"%tid.z", {thread_index + 2}},
      {"%ntid.x", {block_size}},
      {"%ntid.y", {block_size + 1}},
      {"%ntid.z", {block_size + 2}},
      {"%ctaid.x", {block_index}},
      {"%ctaid.y", {block_index + 1}},
      {"%ctaid.z", {block_index + 2}},
      {"%nctaid.x", {grid_size}},
      {"%nctaid.y", {grid_size + 1}},
      {"%nctaid.z", {grid_size + 2}},
      {"%laneid", {lane}},
      {"%warpid", {warp}},
      {"%lanemask_eq", {lanes_equal}},
      {"%lanemask_lt", {lanes_below}},
      {"%lanemask_le", {lanes_up_to}},
      {"%lanemask_gt", {lanes_above}},
      {"%lanemask_ge", {lanes_from}},
      {"%dynamic_smem_size", {dynamic_shared_bytes}},
  };
}

class FunctionParser {
 public:
  FunctionParser(Reader reader, const FindSymbol& find_symbol, Function& function)
      : reader_(reader), find_symbol_(find_symbol), function_(function), scopes_{{predefined_names()}} {}

  void parse() {
    parse_header();
    parse_block();
    if (!scopes_.back().jumps.empty())
      fail(cudaErrorInvalidPtx, "the PTX has no label ", scopes_.back().jumps.front().label);
    function_.code.push_back(decode({"ret"}));
    // With no room of their own, calls that never end would not overflow the stack.
    function_.frame_bytes = round_up(function_.frame_bytes + 1, frame_alignment);
  }

 private:
  struct Jump {
    std::string_view label;
    std::size_t instruction, operand;
  };
  /// What is declared between a pair of braces.
  struct Scope {
    Names names = {};
    std::unordered_set<std::string_view> register_families = {};  ///< `%r`, for `%r<9>`.
    std::unordered_map<std::string_view, std::size_t> labels = {};
    std::vector<Jump> jumps = {};  ///< From this scope and those inside it, to labels that are not yet found.
  };

  void parse_header() {
    const bool is_kernel = reader_.take() == ".entry";
    if (reader_.peek() == "(") function_.results = parse_parameters(false);
    function_.name = reader_.take();
    if (reader_.peek() == "(") function_.parameters = parse_parameters(is_kernel);
    while (reader_.peek() != "{") {
      const std::string_view word = reader_.take();
      if (word != ".maxntid" && word != ".reqntid") continue;
      function_.most_threads = reader_.take_number();
      while (reader_.accept(",")) function_.most_threads *= reader_.take_number();
    }
  }

  std::vector<Operand> parse_parameters(bool of_kernel) {
    std::vector<Operand> parameters;
    for (reader_.expect("("); !reader_.accept(")"); reader_.accept(",")) {
      reader_.expect(".param");
      parameters.push_back(of_kernel ? declare(function_.parameter_bytes, {.plus = address_in(Window::parameter, 0)})
                                     : declare_on_stack());
    }
    return parameters;
  }

  /// Reads a declaration, and puts its variable at the end of the `size` bytes that begin at `base`.
  Operand declare(Word& size, const Operand& base) {
    const Declaration declared = reader_.take_declaration();
    const Word offset = round_up(size, declared.alignment);
    size = offset + declared.bytes;
    return scopes_.back().names[declared.name] = {base.in_register, static_cast<std::uint32_t>(declared.bytes),
                                                  base.plus + offset};
  }

  Operand declare_on_stack() {
    const Operand variable = declare(stack_bytes_, {registers::frame});
    function_.frame_bytes = std::max(function_.frame_bytes, stack_bytes_);
    return variable;
  }

  void parse_block() {
    const Word outer_stack_bytes = stack_bytes_;
    scopes_.emplace_back();
    for (reader_.expect("{"); !reader_.accept("}");) {
      if (reader_.peek() == "{")
        parse_block();
      else if (reader_.peek().starts_with('.'))
        parse_directive();
      else if (!reader_.accept(";"))
        parse_label_or_statement();
    }
    const Scope scope = std::move(scopes_.back());
    scopes_.pop_back();
    stack_bytes_ = outer_stack_bytes;
    for (const Jump& jump : scope.jumps) {
      if (const auto label = scope.labels.find(jump.label); label != scope.labels.end())
        function_.code[jump.instruction].operands[jump.operand].plus = label->second - jump.instruction;
      else
        scopes_.back().jumps.push_back(jump);
    }
  }

  void parse_directive() {
    const std::string_view directive = reader_.peek();
    if (directive == ".loc") return reader_.skip_line();
    if (directive == ".local" || directive == ".param") {
      declare_on_stack();
    } else if (directive == ".shared") {
      const Declaration declared = reader_.take_declaration();
      scopes_.back().names[declared.name] = {.plus = declare_shared_variable(declared.bytes)};
      function_.static_shared_bytes += declared.bytes;
    } else if (directive.starts_with(".reg")) {
      parse_registers();
    } else if (directive != ".pragma") {
      fail(cudaErrorNotSupported, "the directive ", directive, " is unknown");
    }
    reader_.skip_past(";");
  }

  void parse_registers() {
    while (reader_.peek().starts_with('.')) reader_.take();
    do {
      const std::string_view name = reader_.take();
      if (reader_.accept("<")) {
        scopes_.back().register_families.insert(name);
        reader_.skip_past(">");
      } else {
        scopes_.back().names[name] = {function_.register_count++};
      }
    } while (reader_.accept(","));
  }

  void parse_label_or_statement() {
    Statement statement;
    if (reader_.accept("@")) statement.instruction.guard = parse_operand();
    const std::string_view word = reader_.take();
    if (reader_.accept(":")) return parse_label(word);

    for (std::string_view rest = word; !rest.empty();) {
      const std::string_view part = rest.substr(0, rest.find('.'));
      (statement.opcode.empty() ? statement.opcode : statement.modifiers.emplace_back()) = part;
      rest.remove_prefix(std::min(part.size() + 1, rest.size()));
    }
    unknown_name_ = {};
    if (statement.opcode == "bra")
      add_jump(statement, reader_.take());
    else if (statement.opcode == "brx")
      parse_table_jump(statement);
    else if (statement.opcode == "call")
      parse_call(statement);
    else
      parse_operands(statement);
    statement.instruction.text = {word.data(), reader_.peek().data()};
    reader_.expect(";");
    statement.unknown_operand = unknown_name_;
    function_.code.push_back(decode(std::move(statement)));
  }

  void parse_label(std::string_view name) {
    if (reader_.accept(".branchtargets")) {
      std::vector<std::string_view>& table = jump_tables_[name] = {};
      for (; !reader_.accept(";"); reader_.accept(",")) table.push_back(reader_.take());
    } else if (reader_.peek() == ".callprototype" || reader_.peek() == ".calltargets") {
      reader_.skip_past(";");
    } else {
      scopes_.back().labels[name] = function_.code.size();
    }
  }

  void add_jump(Statement& statement, std::string_view label) {
    scopes_.back().jumps.push_back({label, function_.code.size(), statement.instruction.operands.size()});
    statement.instruction.operands.emplace_back();
  }

  void parse_table_jump(Statement& statement) {
    statement.instruction.operands.push_back(parse_operand());
    reader_.expect(",");
    for (const std::string_view label : jump_tables_[reader_.take()]) add_jump(statement, label);
  }

  /// `(results), function, (arguments), prototype`, where all but the function may be left out.
  void parse_call(Statement& statement) {
    std::vector<Operand>& operands = statement.instruction.operands;
    const auto parse_list = [&] {
      for (; !reader_.accept(")"); reader_.accept(",")) operands.push_back(parse_operand());
      reader_.accept(",");
    };
    if (reader_.accept("(")) parse_list();
    statement.vector_size = operands.size();
    operands.push_back(parse_operand());
    if (reader_.accept(",") && reader_.accept("(")) parse_list();
    if (reader_.peek() != ";") reader_.take();
  }

  void parse_operands(Statement& statement) {
    std::vector<Operand>& operands = statement.instruction.operands;
    while (reader_.peek() != ";") {
      if (reader_.accept("{"))
        statement.vector_start = operands.size();
      else if (reader_.accept("}"))
        statement.vector_size = operands.size() - statement.vector_start;
      else if (reader_.accept("|"))
        statement.instruction.second_result = parse_operand();
      else if (!reader_.accept(",") && !reader_.accept("[") && !reader_.accept("]"))
        operands.push_back(parse_operand());
    }
  }

  Operand parse_operand() {
    const bool negated = reader_.accept("!");
    Operand operand = reader_.at_number() ? Operand{.plus = reader_.take_number()} : look_up(reader_.take());
    if (reader_.accept("+")) operand.plus += reader_.take_number();
    if (negated) ++operand.plus;
    return operand;
  }

  /// The registers of a family are numbered as they are first used, since a function uses few of those it declares.
  Operand look_up(std::string_view name) {
    const std::string_view family = name.substr(0, name.find_last_not_of("0123456789") + 1);
    for (std::size_t depth = scopes_.size(); depth-- > 0;) {
      Scope& scope = scopes_[depth];
      if (const auto found = scope.names.find(name); found != scope.names.end()) return found->second;
      if (scope.register_families.contains(family)) return scope.names[name] = {function_.register_count++};
    }
    if (const std::optional<Symbol> symbol = find_symbol_(name)) {
      if (symbol->is_shared) function_.static_shared_bytes += symbol->bytes;
      return scopes_.front().names[name] = {.plus = symbol->address};
    }
    unknown_name_ = name;
    return {};
  }

  Reader reader_;
  const FindSymbol& find_symbol_;
  Function& function_;
  std::vector<Scope> scopes_;
  std::unordered_map<std::string_view, std::vector<std::string_view>> jump_tables_;
  Word stack_bytes_ = 0;
  std::string_view unknown_name_;  ///< In the statement that is being read.
};

}  // namespace

Function parse_function(Reader reader, const FindSymbol& find_symbol) {
  Function function;
  FunctionParser(reader, find_symbol, function).parse();
  return function;
}

}  // namespace heddle::interpreter
