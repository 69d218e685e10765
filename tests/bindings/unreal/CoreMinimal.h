/* A stand-in for as much of Unreal as its recipe uses, written from Unreal's documents. */
#pragma once

#include <cstdlib>
#include <cstring>
#include <memory>

/* Unreal's macros with plain names, which gamesched.hpp must live with. */
#define check(condition)  ((condition) ? void() : std::abort())
#define verify(condition) check(condition)
#define ensure(condition) (condition)
#define TEXT(text)	  u##text
#define PI		  3.14159265f

#define UCLASS()
#define GENERATED_BODY()			     using Super = ThisClass;
#define RETURN_QUICK_DECLARE_CYCLE_STAT(name, group) return TStatId()

struct TStatId {
};

template <typename T> using TUniquePtr = std::unique_ptr<T>;

template <typename T> TUniquePtr<T> MakeUnique()
{
	return std::make_unique<T>();
}

/* It moves its elements by their bytes, here at every Add(), and spoils what they leave. */
template <typename T> class TArray
{
public:
	TArray() = default;
	TArray(const TArray &) = delete;

	~TArray()
	{
		Empty();
	}

	int Add(T &&Item)
	{
		T *Larger = static_cast<T *>(::operator new((Count + 1) * sizeof(T)));

		if (Count) {
			std::memcpy(static_cast<void *>(Larger), static_cast<void *>(Items),
				    Count * sizeof(T));
			std::memset(static_cast<void *>(Items), 0xa5, Count * sizeof(T));
		}
		::operator delete(Items);
		Items = Larger;
		new (Items + Count) T(std::move(Item));
		return Count++;
	}

	void Empty()
	{
		std::destroy_n(Items, Count);
		::operator delete(Items);
		Items = nullptr;
		Count = 0;
	}

	T &operator[](int Index)
	{
		return Items[Index];
	}

private:
	T *Items = nullptr;
	int Count = 0;
};

class UWorld;

class UObject
{
public:
	virtual ~UObject() = default;

	UWorld *GetWorld() const
	{
		return Outer;
	}

	UWorld *Outer = nullptr;
};
