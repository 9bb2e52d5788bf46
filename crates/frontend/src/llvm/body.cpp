// The two things that reading one function at a time needs, and that LLVM's C interface lacks.

#include <llvm/IR/Function.h>
#include <llvm/IR/ValueSymbolTable.h>
#include <llvm/Support/Error.h>

// What LLVM cuts the name of a local value to.
constexpr int longest_name = 1024;

// Returns whether the body of `function` is there now.
extern "C" bool spirv_llc_read_body(llvm::Function *function) {
    return !llvm::errorToBool(function->materialize());
}

// Leaves `function` as it was before its body was read.
extern "C" void spirv_llc_forget_body(llvm::Function *function) {
    // Deleting a block would change the constants that hold its address.
    for (const llvm::BasicBlock &block : *function) {
        if (block.hasAddressTaken()) {
            return;
        }
    }
    for (llvm::BasicBlock &block : *function) {
        block.dropAllReferences();
    }
    function->erase(function->begin(), function->end());
    function->clearMetadata();
    for (llvm::Argument &argument : function->args()) {
        argument.setName("");
    }
    // An empty table of names would keep its buckets.
    *function->getValueSymbolTable() = llvm::ValueSymbolTable(longest_name);
    function->setIsMaterializable(true);
}
