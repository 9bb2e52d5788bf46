/* Compiles examples/saxpy.cl, given as LLVM IR, with libspirvllc and runs it in the same process.
 *
 *   cc examples/c/saxpy.c $(pkg-config --cflags --libs spirv-llc) -lOpenCL -o saxpy
 *   ./saxpy saxpy.bc
 */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <spirv_llc.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 4 };

static void check(cl_int status, const char *step) {
    if (status != CL_SUCCESS) {
        fprintf(stderr, "%s failed with OpenCL error %d\n", step, status);
        exit(EXIT_FAILURE);
    }
}

static spirv_llc_result *compile_file(const char *path) {
    static char ir[1 << 20];
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    size_t size = fread(ir, 1, sizeof ir, file);
    fclose(file);

    const char *options[] = {"-mtriple=spirv64v1.2", "-O2"};
    return spirv_llc_compile(ir, size, options, sizeof options / sizeof *options);
}

static void saxpy(const void *module, size_t module_size, float a, float x[COUNT], float y[COUNT]) {
    cl_platform_id platform;
    cl_device_id device;
    cl_int status;
    check(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding a device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "creating a context");
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, &status);
    check(status, "creating a queue");

    cl_program program = clCreateProgramWithIL(context, module, module_size, &status);
    check(status, "loading the module");
    check(clBuildProgram(program, 1, &device, "", NULL, NULL), "building the module");
    cl_kernel kernel = clCreateKernel(program, "saxpy", &status);
    check(status, "finding the kernel");

    const size_t work_items = COUNT, size = COUNT * sizeof(float);
    cl_mem x_buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, x, &status);
    check(status, "copying x");
    cl_mem y_buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, y, &status);
    check(status, "copying y");
    check(clSetKernelArg(kernel, 0, sizeof a, &a), "passing a");
    check(clSetKernelArg(kernel, 1, sizeof x_buffer, &x_buffer), "passing x");
    check(clSetKernelArg(kernel, 2, sizeof y_buffer, &y_buffer), "passing y");
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &work_items, NULL, 0, NULL, NULL), "running");
    check(clEnqueueReadBuffer(queue, y_buffer, CL_TRUE, 0, size, y, 0, NULL, NULL), "reading y");

    clReleaseMemObject(x_buffer);
    clReleaseMemObject(y_buffer);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: %s saxpy.bc\n", argv[0]);
        return EXIT_FAILURE;
    }
    spirv_llc_result *result = compile_file(argv[1]);
    fputs(spirv_llc_result_log(result), stderr);
    const void *module = spirv_llc_result_output(result);
    if (module) {
        float x[COUNT] = {1, 2, 3, 4}, y[COUNT] = {10, 20, 30, 40};
        saxpy(module, spirv_llc_result_size(result), 2, x, y);
        printf("%g %g %g %g\n", y[0], y[1], y[2], y[3]);
    }
    int exit_status = module ? EXIT_SUCCESS : EXIT_FAILURE;
    spirv_llc_result_free(result);
    return exit_status;
}
